# The program lists the candidates, and fish adds file names.
complete --command voxstage --arguments '(voxstage --complete (commandline -opc)[2..-1] (commandline -ct))'
