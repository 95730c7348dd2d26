cmake_minimum_required(VERSION 3.24)
project(ielm_fast LANGUAGES CXX)

set(IELM_CUDA AUTO CACHE STRING "Build the CUDA extension: ON, OFF, or AUTO for when nvcc is found")
option(IELM_WERROR "Treat compiler warnings as errors" OFF)
option(IELM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${IELM_WERROR})

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

if(NOT DLPACK_INCLUDE_DIR)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "from tvm_ffi.libinfo import find_dlpack_include_path as find; print(find())"
    OUTPUT_VARIABLE DLPACK_INCLUDE_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

function(ielm_module name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  target_include_directories(${name} PRIVATE cpp)
  target_include_directories(${name} SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  if(NOT MSVC)
    # No fused multiply-adds: every instruction set must give the same bits.
    target_compile_options(${name} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-fopenmp-simd;-ffp-contract=off>")
  endif()
  install(TARGETS ${name} DESTINATION ielm_fast)
endfunction()

ielm_module(_core cpp/bindings/module.cpp cpp/bindings/facts.cpp
            cpp/core/batch.cpp cpp/core/compose.cpp cpp/core/reduce.cpp)

if(IELM_SANITIZE)
  target_compile_options(_core PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -O1)
  target_link_options(_core PRIVATE -fsanitize=address,undefined)
endif()
