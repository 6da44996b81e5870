# Everything that building, testing and benchmarking decant needs. `./dev` installs it.
name: decant
channels: [conda-forge, nodefaults]
dependencies:
  # toolchain
  - gxx_linux-64=14.4
  - gxx=14.4
  - sysroot_linux-64=2.28  # the oldest glibc that the binary runs on
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - mold=2.40
  - nodejs=26.2
  - patchelf
  # engine
  - libarrow=24.0.0=*_cpu
  - libparquet=24.0.0
  - icu=78.3
  - libmpdec-devel=4.0
  - pcre2=10.47
  - fmt=12.1
  - libduckdb=1.5.1
  - quickjs=2025.09.13
  # databases
  - libpq=18.6
  - mariadb-connector-c=3.4.8
  - libsqlite=3.54
  - unixodbc=2.3.14
  # formats
  - pugixml=1.15
  - yaml-cpp=0.8
  - simdjson=4.6
  - libzip=1.12
  - zlib
  - bzip2
  - snappy
  - openssl
  - libxml2-devel=2.15
  - libxslt=1.1
  - expat=2.8
  - freexl=2.0
  - minizip=4.0.10  # later ones ship files that collide with gtest's
  # services
  - libcurl=8.23
  - cpp-httplib=0.43
  - libthrift=0.22
  - thrift-compiler=0.22
  - libboost-headers=1.91  # Thrift's headers include them
  # tests, their servers, and benchmark peers
  - gtest=1.17
  - python=3.11
  - pytest=9.1
  - pytest-xdist=3.8
  - psycopg=3.3
  - pymysql=1.2
  - jsonschema=4.26
  - pyyaml
  - openpyxl=3.1
  - xlwt=1.3
  - xlrd
  - odfpy=1.4
  - aiosmtpd=1.4
  - openssh
  - postgresql=18.6
  - mysql-server=9.6
  - mysql-client=9.6
  - duckdb-cli=1.5.1
  # linters
  - clang-tools=22.1
  - clang=22.1  # clang-tidy needs its stddef.h
  - ruff=0.16
  - mypy=2.3
  - shellcheck=0.11
