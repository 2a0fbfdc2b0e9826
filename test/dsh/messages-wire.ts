import type { Answer, Message, Wire } from './model.ts'

const ofType = (blocks: any[], type: string) => blocks.filter(block => block.type === type)

function readBlocks(role: Message['role'], blocks: any[]): Message {
  return {
    role,
    text: ofType(blocks, 'text')
      .map(block => block.text)
      .join(''),
    images: ofType(blocks, 'image').map(block => block.source.data),
    calls: ofType(blocks, 'tool_use').map(({ id, name, input }) => ({ id, name, args: input })),
  }
}

/** DSH merges adjacent tool results and user messages into one, so each of its blocks is read as a message again. */
function readMessages({ role, content }: any): Message[] {
  if (role !== 'user') return [readBlocks(role, content)]
  const messages: Message[] = []
  let images: any[] = []
  for (const [index, block] of content.entries()) {
    if (block.type === 'tool_result') messages.push({ ...readBlocks('tool', block.content), callId: block.tool_use_id })
    else if (block.type === 'image') images.push(block)
    // The text just before an image is DSH's caption for it.
    else if (content[index + 1]?.type !== 'image') {
      messages.push(readBlocks('user', [...images, block]))
      images = []
    }
  }
  return images.length > 0 ? [...messages, readBlocks('user', images)] : messages
}

/** Anthropic-style messages, which DSH speaks: packages/llm/llm-deepseek/src/serialize.ts and translate.ts. */
export const messagesWire: Wire = {
  path: '/v1/messages',

  read(body) {
    const messages: Message[] = body.messages.flatMap(readMessages)
    const updates = messages.filter(message => message.role === 'system').map(message => message.text)
    return {
      model: body.model,
      effort: body.thinking.type === 'disabled' ? 'off' : body.output_config.effort,
      // When the prompt changes, DSH appends a whole new one. The last is in force.
      system: updates.at(-1) ?? body.system ?? '',
      messages: messages.filter(message => message.role !== 'system'),
      tools: (body.tools ?? []).map((tool: any) => tool.name),
    }
  },

  write({ text, calls, tokens: { input, cached, output } }: Answer) {
    const blocks = [
      ...(text || calls.length === 0 ? [{ type: 'text', text }] : []),
      ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
    ]
    const events = [
      { type: 'message_start', message: { usage: { input_tokens: input, cache_read_input_tokens: cached } } },
      ...blocks.flatMap((content_block, index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: output },
      },
      { type: 'message_stop' },
    ]
    return events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },
}
