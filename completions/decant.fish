# decant says what may follow. Where it says nothing, fish offers files.
function __decant_choices
    set -l words (commandline -opc)
    set -l program $words[1]
    set -e words[1]
    set -l begun (commandline -ct)
    $program complete -- $words "$begun" 2>/dev/null | string match -r '.+'
end
complete -c decant -n '__decant_choices >/dev/null' -f -a '(__decant_choices)'
