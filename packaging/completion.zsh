#compdef voxstage
# The program lists the candidates. Where it has none, file names are completed.
local -a candidates=(${(f)"$($words[1] --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a candidates || _files
