# cmake -DOUTPUT=FILE -DFILES=A;B -P Embed.cmake writes each text file as the
# initialiser of a pair: its name and its content.

set(pairs "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ ${path} content)
  string(APPEND pairs "{\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${pairs}")
