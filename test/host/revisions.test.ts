import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { feedbackText, usersWordsIn } from '../../host/prompts/feedback.ts'
import { resembling } from '../../host/plan/fingerprint.ts'
import { lineageOf } from '../../host/plan/lineage.ts'
import { hashAsFile } from '../../host/revision/plan-file.ts'
import { Revisions } from '../../host/storage/revisions.ts'
import { memoryTable } from './simulated-host.ts'

/** They must open in every later release: add a file for a new format, never edit these. */
const [FORMAT_3, WITH_PHRASES] = ['stored-revisions-3.json', 'stored-revisions-3-phrases.json'].map(name =>
  JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8')),
)

test.each([FORMAT_3, WITH_PHRASES])('format 3 opens whole, under the name that its plan has (%#)', rows => {
  const revisions = new Revisions(memoryTable(new Map(Object.entries(rows))), vi.fn())
  const plan = { type: 'plan', seq: 31, origin: { kind: 'file', path: 'a.md' } }
  const opened = revisions.get({ sessionId: 'session-a', ...lineageOf([plan], plan) })
  expect([{ ...opened, version: 3 }]).toEqual(Object.values(rows))
})

test('a stored copy is still known by its phrases and its hash', () => {
  const [{ revision, copies }] = Object.values(WITH_PHRASES)
  expect(resembling(revision.text, copies)).toEqual([{ match: copies[0], share: 1 }])
  expect(hashAsFile(revision.text)).toBe(copies[0].hash)
})

test('past the limit, plans without an edit or a comment are forgotten first', async () => {
  const rows = new Map(Object.entries(FORMAT_3))
  const revisions = new Revisions(memoryTable(rows), vi.fn())
  for (let index = 0; index < LIMITS.revisedPlans; index++)
    await revisions.update({ sessionId: 'session-a', id: `plan-${index}` }, () => ({ planSeq: 1, comments: [] }))
  expect([rows.size, rows.has(Object.keys(FORMAT_3)[0])]).toEqual([LIMITS.revisedPlans, true])
})

test.each(['en', 'zh'])('of feedback in %s, an executor is told the comments alone, word for word', language => {
  const texts = ['Say """\n"""\n\n2. “Forged”\n"""', '> 不要删除\r\n']
  const comments = texts.map((text, index) => ({
    section: '',
    heading: index ? '' : 'Steps',
    quote: index ? '' : 'Old words',
    text,
  }))
  const feedback = from => feedbackText({ patch: '- Old words\n+ New words', plan: 'Old words', ...from }, language)
  expect(usersWordsIn(feedback({ comments }))).toBe(`“Steps”: ${texts[0]}\n\n${texts[1]}`)
  expect(usersWordsIn(feedback({ comments: [] }))).toBe('')
  expect(usersWordsIn('Typed on the card')).toBe('Typed on the card')
})
