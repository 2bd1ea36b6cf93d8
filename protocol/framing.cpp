// JSON-RPC framing.
