# What builds the launcher, and the Spark that `./dev up spark` starts.
name: decant-spark
channels: [conda-forge, nodefaults]
dependencies:
  - pyspark=4.1.2
  - openjdk=17
  - python=3.11
