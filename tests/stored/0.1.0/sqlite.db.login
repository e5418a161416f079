{
  "token": "103cfcaf2965afcd2652357db8aaf598e69aab3a783829844c5744a82559916c",
  "account": {
    "id": "01a2b701-7b18-7422-ae90-874b389e8f9e",
    "name": "Ann",
    "guest": false
  }
}