#include <cstdio>

#include "base/version.h"

int main() { std::printf("decant %s\n", decant::version().data()); }
