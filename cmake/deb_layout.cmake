# CPack runs this on the staged files, to do what Debian's policy asks beyond a plain install.
set(stage ${CPACK_TEMPORARY_DIRECTORY})
set(share ${stage}/command/usr/share)

execute_process(COMMAND gzip -9n ${share}/man/man1/elect.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

file(READ ${share}/doc/elect/LICENSE licence)
file(READ ${share}/doc/elect/NOTICES notices)
file(REMOVE ${share}/doc/elect/NOTICES)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  string(REPLACE -command "" name elect-${component})
  set(doc ${stage}/${component}/usr/share/doc/${name})
  file(WRITE ${doc}/copyright "${licence}\n${notices}")
  file(WRITE ${doc}/changelog "elect (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * See /usr/share/doc/elect/CHANGELOG.md.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
  execute_process(COMMAND gzip -9n ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Whatever the builder's umask is.
execute_process(COMMAND chmod -R u=rwX,go=rX ${stage} COMMAND_ERROR_IS_FATAL ANY)
