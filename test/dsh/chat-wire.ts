import type { Answer, Message, Wire } from './model.ts'

function readMessage({ role, content, tool_calls = [], tool_call_id }: any): Message {
  const parts = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]
  return {
    role,
    text: parts
      .filter(part => part.type === 'text')
      .map(part => part.text)
      .join(''),
    images: parts.filter(part => part.type === 'image_url').map(part => part.image_url.url.split(',')[1]),
    calls: tool_calls.map((call: any) => ({
      id: call.id,
      name: call.function.name,
      args: JSON.parse(call.function.arguments),
    })),
    callId: tool_call_id,
  }
}

/** OpenAI-style chat completions, which DSH 0.1.0-rc.8 speaks. */
export const chatWire: Wire = {
  path: '/chat/completions',

  read(body) {
    const messages: Message[] = body.messages.map(readMessage)
    return {
      model: body.model,
      effort: body.thinking?.type === 'disabled' ? 'off' : body.reasoning_effort,
      system: messages
        .filter(message => message.role === 'system')
        .map(message => message.text)
        .join('\n'),
      messages: messages.filter(message => message.role !== 'system'),
      tools: (body.tools ?? []).map((tool: any) => tool.function.name),
    }
  },

  write({ text, calls, tokens: { input, cached, output } }: Answer) {
    const tool_calls = calls.map(({ id, name, args }, index) => ({
      index,
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: input + cached, prompt_cache_hit_tokens: cached, completion_tokens: output },
      },
    ]
    return [...chunks.map(chunk => JSON.stringify(chunk)), '[DONE]'].map(data => `data: ${data}\n\n`).join('')
  },
}
