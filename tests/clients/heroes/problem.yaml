name: Heroes
source: NEERC 2002
license: unknown
validation: custom
limits:
  memory: 1024
