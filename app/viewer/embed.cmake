# cmake -DNAME=symbol -DINPUT=file -DOUTPUT=file.cpp -P embed.cmake: defines one of embedded.hpp's constants.
file(READ ${INPUT} bytes HEX)
file(SIZE ${INPUT} size)
string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"app/viewer/window/embedded.hpp\"
const std::string_view voxstage::viewer::embedded::${NAME}(\"${bytes}\", ${size});
")
