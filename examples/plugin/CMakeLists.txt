cmake_minimum_required(VERSION 3.20)
project(check_digits LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(Decant REQUIRED)
decant_add_plugin(check_digits check_digits.cpp)
