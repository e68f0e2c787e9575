//! Internal to keyvis: the tool registry, the MCP server and the run loop.
