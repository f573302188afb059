# The program lists the candidates. Where it has none, file names are completed.
_voxstage() {
    local cur prev words cword
    _init_completion -n : || return
    mapfile -t COMPREPLY < <("${words[0]}" --complete "${words[@]:1:cword}" 2>/dev/null)
    __ltrim_colon_completions "$cur"
}
complete -o default -F _voxstage voxstage
