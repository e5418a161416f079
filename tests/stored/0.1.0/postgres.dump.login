{
  "token": "f7f6c18bd06cd660dc893bb952dcbd6263107b2f00f0eda36582e79678a244fd",
  "account": {
    "id": "01a2b701-7bd6-74e8-bc0d-1bf711e61316",
    "name": "Ann",
    "guest": false
  }
}