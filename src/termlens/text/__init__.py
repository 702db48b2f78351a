"""From strings to one stream of token ids, and from that stream to terms."""
