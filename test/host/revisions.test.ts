import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { feedbackText, usersWordsIn } from '../../host/plan/feedback.ts'
import { Revisions } from '../../host/storage/revisions.ts'
import { memoryTable } from './simulated-host.ts'

/** It must open in every later release: add a file for a new format, never edit this one. */
const FORMAT_2 = JSON.parse(readFileSync(new URL('stored-revisions-2.json', import.meta.url), 'utf8'))

test('format 2 opens whole', () => {
  const revisions = new Revisions(memoryTable(new Map(Object.entries(FORMAT_2))), vi.fn())
  expect({ ...revisions.get('session-a'), version: 2 }).toEqual(FORMAT_2['session-a'])
})

test('past the limit, sessions without an edit or a comment are forgotten first', async () => {
  const rows = new Map(Object.entries(FORMAT_2))
  const revisions = new Revisions(memoryTable(rows), vi.fn())
  for (let index = 0; index < LIMITS.revisedSessions; index++)
    await revisions.update(`s${index}`, () => ({ planSeq: 1, comments: [] }))
  expect([rows.size, rows.has('session-a')]).toEqual([LIMITS.revisedSessions, true])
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
