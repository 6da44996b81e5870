# A real ODBC driver for the tests. It pins an older libpq, so it has an environment of its own.
name: decant-odbc-driver
channels: [conda-forge, nodefaults]
dependencies:
  - psqlodbc=17
