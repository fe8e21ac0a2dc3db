#include "mcp/tool.h"
