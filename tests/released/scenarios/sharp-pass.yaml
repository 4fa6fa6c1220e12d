version: 1
extends: drill
name: sharp-pass
effects:
  extra_pass: {success: {close: 0.6}}
