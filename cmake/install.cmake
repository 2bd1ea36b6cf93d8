# Both packages carry this tree, which works wherever it is moved.
if(HLSL_LAYOUT_BUNDLE_FROM)
  file(REAL_PATH ${HLSL_LAYOUT_BUNDLE_FROM} bundle_from)
  string(REGEX REPLACE "[][.+*?^$()|]" "\\\\\\0" bundle_pattern ${bundle_from})
  set_target_properties(hlsl-layout PROPERTIES
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../lib/hlsl-layout)
  # The search below would find Visual C++'s libraries in System32 first, and leave them out.
  if(WIN32)
    file(GLOB visual_cpp ${bundle_from}/Library/bin/vcruntime140*.dll ${bundle_from}/Library/bin/msvcp140*.dll)
    if(NOT visual_cpp)
      message(FATAL_ERROR "${bundle_from}/Library/bin lacks the libraries of Visual C++")
    endif()
    install(FILES ${visual_cpp} TYPE BIN)
  endif()
  install(TARGETS hlsl-layout
    RUNTIME_DEPENDENCIES
      PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^(vcruntime|msvcp)140" "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
      POST_INCLUDE_REGEXES "^${bundle_pattern}/"
      POST_EXCLUDE_REGEXES "."
      DIRECTORIES ${bundle_from}/Library/bin
    LIBRARY DESTINATION lib/hlsl-layout)
else()
  install(TARGETS hlsl-layout)
endif()
install(FILES ${schema_file} integrations/hlsl-layout.targets
  DESTINATION ${CMAKE_INSTALL_DATADIR}/hlsl-layout)
install(DIRECTORY clients/vim DESTINATION ${CMAKE_INSTALL_DATADIR}/hlsl-layout
  PATTERN .gitignore EXCLUDE)
install(FILES server/ThirdPartyNotices.txt TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
