## Commands that a model got wrong

id-unknown = Bedrock has no id "{ $id }". Nearest: { $nearest }
state-unknown = { $id } has no state "{ $state }". Its states: { $known }
state-value = { $id }: { $state } cannot be "{ $value }". It takes: { $expected }
state-form = Write a block state as name=value, not "{ $state }".
left-out-plant = A pot was left without its { $plant }: commands cannot plant one.
left-out-colour = The colour of { $id } was left out: commands cannot set it.
mend-nbt = Bedrock has no NBT or item components. Write: { $form }
mend-form = That is Java's form. Bedrock's is: { $form }
mend-missing = Bedrock has no { $root }.
mend-filter = Bedrock selectors have no such { $filter }. They take: name type family tag scores hasitem c r rm m l lm x y z dx dy dz
mend-fill-size = This fill covers { $volume } blocks, and the game takes { $most }. Split it.
batch-size = A batch holds 1 to { $most } commands.
batch-faults =
    Nothing was run. Mend these commands:
    { $faults }

## Messages and snapshots

message-summary = Sending a message
message-colour = The colour must be a § code, such as §c.
message-event-id = An event id is namespace:name, in lower case.
message-too-long = The message is too long: keep it under { $most } bytes.
snapshot-summary = Looking at the players

## Wiki

wiki-summary = Wiki: { $subject }
wiki-query-length = A wiki query has 1 to { $most } characters.
wiki-no-hits = The wiki has nothing on that. Try other words.
wiki-no-page = The wiki has no page "{ $name }". Search for it.
wiki-sections = Sections: { $names }
wiki-off = No wiki source is set for this language.
wiki-failed = The wiki cannot be reached ({ $reasons }).
wiki-bad-url = its address in config.json is not a URL
wiki-bad-answer = an unexpected answer, with status { $status }

## MCP

mcp-none = No MCP server is set up. Add one under mcp.servers in config.json.
mcp-off = MCP is switched off: set mcp.enabled to true in config.json.
mcp-usage = Type AGENT MCP and then list, status or reload <server>.
mcp-unknown = No MCP server named { $name } is switched on.
mcp-reloading = Starting it again. AGENT MCP status shows how that went.
mcp-disabled = { $name }: disabled
mcp-pending = { $name }: pending
mcp-active = { $name }: active, with { $count } tool(s): { $tools }
mcp-error = { $name }: error
mcp-error-because = { $name }: error: { $reason }
mcp-entry = { $name }: { $how } (timeout { $seconds } s; env: { $variables })
mcp-no-daemon = The agent is not running in this folder. `mcbe-agent mcp test` tries the servers without it.
mcp-no-transport = it has neither a command nor a url
mcp-bad-header = the header { $name } is not valid
mcp-cannot-start = cannot start { $program }: { $reason }
mcp-no-endpoint = the event stream named no endpoint on the same site
mcp-timeout = no answer within { $seconds } s
mcp-unanswered = Outcome unknown: the call may have run, so do not repeat it ({ $cause }).
mcp-arguments-too-long = The arguments are too long to approve: keep them under { $most } bytes.
mend-data-value = A data value no longer picks a kind of { $id }. Use the kind's own id, such as birch_planks or granite.
tool-only-unknown = tools.only names { $name }, which is no built-in tool.
mend-entity = "{ $id }" is an entity, not an item. Use summon { $id } ~ ~ ~, or one of these items: { $nearest }
