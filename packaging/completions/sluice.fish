complete --command sluice --arguments '(sluice complete (commandline -opc)[2..] 2>/dev/null)'
