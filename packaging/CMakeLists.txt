# The program, with every library that is not the system's own beside it.
install(TARGETS sluice
  RUNTIME_DEPENDENCIES POST_EXCLUDE_REGEXES "^/(usr/)?lib(64)?/"
  RUNTIME DESTINATION bin
  LIBRARY DESTINATION lib/sluice)
# INSTALL_RPATH would keep the folder that conda's compiler adds by itself.
install(CODE [[
  file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/sluice" NEW_RPATH "$ORIGIN/../lib/sluice")
]])

set(top ${PROJECT_SOURCE_DIR})
install(DIRECTORY ${top}/configs ${top}/dashboards ${top}/docs DESTINATION share/sluice)
install(FILES ${top}/README.md ${top}/CHANGELOG.md ${top}/SECURITY.md ${top}/LICENSE sluice.service
  DESTINATION share/sluice)
install(FILES completions/sluice.bash DESTINATION share/bash-completion/completions RENAME sluice)
install(FILES completions/sluice.zsh DESTINATION share/zsh/site-functions RENAME _sluice)
install(FILES completions/sluice.fish DESTINATION share/fish/vendor_completions.d)
