#compdef decant
# decant says what may follow. Where it says nothing, zsh offers files.
local -a choices
choices=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#choices)); then compadd -a choices; else _files; fi
