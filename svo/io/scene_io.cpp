#include "svo/io/scene_io.hpp"
