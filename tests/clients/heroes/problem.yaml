name: Heroes
source: NEERC 2002
uuid: edef0348-b627-463e-97f8-32722919b07f
validation: custom
limits:
  memory: 1024
