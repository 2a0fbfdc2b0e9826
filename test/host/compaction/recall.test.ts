import { describe, expect, it } from 'vitest'
import { restoreWhole, startHost } from './host.ts'

async function hide(...calls) {
  const host = await startHost()
  host.session.user('The user’s needle')
  const groups = calls.map(call => host.session.reply('Looking.', call))
  host.session.reply('', { output: 'A visible needle' })
  await host.configure({ fold: { keepRecent: 1 } })
  await host.automatic()
  return { ...host, groups }
}

const PADDING = '.'.repeat(2000)

describe('restore_context', () => {
  it('returns a result exactly, however the id is typed', async () => {
    const output = ` 一\r\n${PADDING}\n`
    const { restore, groups } = await hide({ output })
    expect(await restore({ id: ` R${groups[0].results[0]} ` })).toBe(output)
  })

  it('returns a group with its prose, arguments and results, and no more', async () => {
    const {
      restore,
      groups: [{ seq, results }],
    } = await hide({ args: { file_path: 'a' }, output: PADDING }, { output: 'next' })
    expect(await restore({ id: `c${seq}` })).toBe(
      `Looking.\n[call read]\n{"file_path":"a"}\n[result of read, r${results[0]}]\n${PADDING}`,
    )
  })

  it('pages long content without splitting a character, below the size that DSH trims', async () => {
    const output = `a${'😀'.repeat(9000)}`
    const host = await hide({ output })
    const id = `r${host.groups[0].results[0]}`
    const pages = await Promise.all([1, 2, 3].map(page => host.restore({ id, page })))
    expect(pages.map(page => page.isWellFormed() && page.length <= 8192)).toEqual([true, true, true])
    expect(await restoreWhole(host, id)).toBe(output)
    await expect(host.restore({ id, page: 4 })).rejects.toThrow('has 3 page(s)')
  })

  it('searches only hidden content, as plain text, and names the page', async () => {
    const { restore, groups } = await hide(
      { output: `${'.'.repeat(9000)}a NEEDLE (x*)\r\nhere` },
      { args: { command: 'echo "needle"' }, output: PADDING },
    )
    const found = await restore({ query: 'needle' })
    expect(found.match(/^[rc]\d+[^:]*/gm)).toEqual([`c${groups[1].seq}`, `r${groups[0].results[0]} (page 2)`])
    expect(await restore({ query: '(x*)\nhere' })).toContain('1 match')
    expect(await restore({ query: 'echo "needle"' })).toContain('1 match')
    expect(await restore({ query: 'n.*e' })).toBe('No hidden content has that text.')
  })

  it('pages many matches', async () => {
    const { restore } = await hide(...Array.from({ length: 25 }, () => ({ output: `needle${PADDING}` })))
    expect((await restore({ query: 'needle', page: 2 })).match(/^r\d+/gm)).toHaveLength(5)
  })

  it('answers a wrong request with what would work', async () => {
    const { restore, groups } = await hide({ output: PADDING })
    await expect(restore({ id: 'r999' })).rejects.toThrow(
      `The latest hidden ids are c${groups[0].seq}, r${groups[0].results[0]}.`,
    )
    await expect(restore({ id: 'c1' })).rejects.toThrow('has no id "c1"')
    await expect(restore({})).rejects.toThrow('Pass "id"')
    await expect(restore({ id: 'r3', page: 0 })).rejects.toThrow('Invalid page')
  })
})
