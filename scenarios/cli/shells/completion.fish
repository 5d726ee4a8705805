# Fish completion for PROGRAM, which is asked at each Tab.

function __PROGRAM_ask
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    command -q $program; and $program __complete $words[2..] "$typed" 2>/dev/null
end

function __PROGRAM_wants_files
    set -l answer (__PROGRAM_ask)
    test "$answer[1]" = files
end

function __PROGRAM_items
    set -l answer (__PROGRAM_ask)
    set -l items $answer[3..]
    if test "$answer[1]" = folders
        set -l typed (commandline --current-token --cut-at-cursor)
        set items (__fish_complete_directories (string sub --start (math (string length -- "$answer[2]") + 1) -- "$typed"))
    end
    string join \n -- "$answer[2]"$items
end

complete --command PROGRAM --erase
complete --command PROGRAM --no-files --arguments '(__PROGRAM_items)'
complete --command PROGRAM --condition __PROGRAM_wants_files --force-files
