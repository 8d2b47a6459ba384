repo:
  namespace: tryst
  api: v2.0
