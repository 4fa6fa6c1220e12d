version: 1
precedents: sharp-pass-precedents.json
