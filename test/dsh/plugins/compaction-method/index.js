export const inject = ['compactionMethods']

const lastLines = {
  id: 'last-lines',
  name: { en: 'Last lines', zh: '末尾几行' },
  summary: { en: 'Keeps only the end of shell output.' },
  details: { en: 'The end usually says how a command went.' },
  options: [{ key: 'lines', type: 'number', label: { en: 'Lines to keep' }, default: 5 }],
  recall: () => true,
  plan: (view, { lines }) =>
    view.nodes
      .filter(node => node.type === 'tool' && node.toolName === 'bash')
      .map(node => ({
        type: 'result',
        seq: node.seq,
        content: [
          {
            type: 'text',
            text: `[compacted: last lines of r${node.rootSeq}]\n${node.text.trim().split('\n').slice(-lines).join('\n')}`,
          },
        ],
      })),
}

const broken = {
  id: 'broken',
  name: { en: 'Broken' },
  recall: () => false,
  plan() {
    throw new Error('This method always fails.')
  },
}

export function apply(ctx) {
  for (const method of [lastLines, broken]) ctx.effect(() => ctx.compactionMethods.register(method))
}
