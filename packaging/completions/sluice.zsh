#compdef sluice
compadd -- ${(f)"$($words[1] complete ${words[2,CURRENT-1]} 2>/dev/null)"} || _files
