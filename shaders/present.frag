#version 330 core

// Without a GPU this runs on the cores that trace the rays, so it is one fetch and nothing more.
uniform sampler2D picture;
in vec2 place;
out vec4 colour;

void main() {
    colour = texture(picture, place);
}
