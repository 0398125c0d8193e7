cmake_minimum_required(VERSION 4.4)
project(hone VERSION 0.1.0 LANGUAGES C)

if(NOT (CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16 OR
        (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
  message(FATAL_ERROR "hone needs GCC 16 or clang 22, and ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_VERSION}. Run `make clean`, and name one in CC.")
endif()

option(HONE_TESTS "Add the target test-programs, which needs cmocka" OFF)
option(HONE_SANITIZE "Build with clang's address and undefined-behaviour sanitizers" OFF)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET glib-2.0>=2.74 libxxhash libelf)
pkg_check_modules(DATA REQUIRED IMPORTED_TARGET isl sqlite3 jansson)

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
foreach(fact bindir includedir libdir version)
  execute_process(COMMAND ${LLVM_CONFIG} --${fact} OUTPUT_VARIABLE LLVM_${fact}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(LLVM_LIBRARY LLVM PATHS ${LLVM_libdir} NO_DEFAULT_PATH REQUIRED)

string(REGEX MATCH "^[0-9]+" LLVM_major ${LLVM_version})
add_compile_definitions(_GNU_SOURCE HONE_LLVM_MAJOR=${LLVM_major} HONE_VERSION="${PROJECT_VERSION}"
                        HONE_LLVM_BIN="${LLVM_bindir}" HONE_LLVM_VERSION="${LLVM_version}")
# Table rows leave out their trailing fields on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)
if(HONE_SANITIZE)
  # As in GLib, a destructor is called through GDestroyNotify whatever pointer it takes.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "/src/(cli|driver|entry|runtime)/[^/]*$")
add_library(core STATIC ${CORE_SOURCES})
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PUBLIC ${LLVM_includedir})
target_link_libraries(core PUBLIC PkgConfig::BASE m)

find_path(CHART_JS_FOLDER chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
target_compile_definitions(core PRIVATE CHART_JS="${CHART_JS_FOLDER}/chart.min.js")

# The drivers link only PkgConfig::BASE, so one that came to need LLVM would fail to link.
# libLLVM exports an isl of its own, so the system's must come first.
add_library(engine INTERFACE)
find_library(SVM_LIBRARY svm REQUIRED)
target_link_libraries(engine INTERFACE core PkgConfig::DATA ${SVM_LIBRARY} ${LLVM_LIBRARY})

# hone compiles the host when it needs it. This target only has the compiler and the linters read it.
add_library(host OBJECT src/runtime/host.c)

foreach(folder cli driver)
  file(GLOB sources CONFIGURE_DEPENDS src/${folder}/*.c)
  add_library(${folder} OBJECT ${sources})
  target_link_libraries(${folder} PRIVATE core)
endforeach()

add_executable(hone src/entry/hone.c)
target_link_libraries(hone PRIVATE cli engine)
add_executable(hone-cc src/entry/driver.c)
target_link_libraries(hone-cc PRIVATE driver core)

add_library(resident MODULE src/entry/resident.c)
set_target_properties(resident PROPERTIES OUTPUT_NAME hone
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(resident PRIVATE cli driver engine)

if(HONE_SANITIZE)
  # The sanitizers need a process of their own, with their own allocator.
  set_target_properties(resident PROPERTIES EXCLUDE_FROM_ALL ON)
  target_compile_definitions(hone-cc PRIVATE HONE_PRELOADS=0)
else()
  # LLVM makes and frees small objects all the time; mimalloc does that faster than glibc.
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  foreach(target hone resident)
    target_link_libraries(${target} PRIVATE
                          -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
  endforeach()
  foreach(library ${MIMALLOC_LIBRARY} ${pkgcfg_lib_DATA_isl})
    file(REAL_PATH ${library} file)
    string(REGEX MATCH "[^/]*\\.so\\.[0-9]+" soname ${file})
    string(APPEND PRELOADS " ${soname}")
  endforeach()
  target_compile_definitions(hone-cc PRIVATE HONE_PRELOADS="${PRELOADS}")
endif()
add_custom_command(TARGET hone-cc POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink hone-cc hone-c++
                   COMMAND ${CMAKE_COMMAND} -E create_symlink hone-cc hone-fc
                   WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

include(packaging/install.cmake)

if(HONE_TESTS)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  add_library(planted MODULE EXCLUDE_FROM_ALL tests/planted/planted.c)
  set_target_properties(planted PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  set_target_properties(planted PROPERTIES C_VISIBILITY_PRESET default)
  target_include_directories(planted SYSTEM PRIVATE ${LLVM_includedir})
  add_custom_target(test-programs)
  file(GLOB TEST_SOURCES CONFIGURE_DEPENDS tests/unit/*.c tests/tools/*.c)
  foreach(source ${TEST_SOURCES})
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(${name} PRIVATE engine PkgConfig::CMOCKA)
    add_dependencies(test-programs ${name})
  endforeach()
  add_executable(fuzz_parsers EXCLUDE_FROM_ALL tests/fuzz/parsers.c)
  set_target_properties(fuzz_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_link_libraries(fuzz_parsers PRIVATE engine -fsanitize=fuzzer)
  if(HONE_SANITIZE)
    add_dependencies(test-programs fuzz_parsers)
  endif()
endif()
