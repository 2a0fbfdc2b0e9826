import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import type { Run } from '../../../host/contract.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { RunNotices } from './RunNotices.tsx'

const waiting = (overrides: Partial<Run>) => runs.run(runs.waiting, { position: 2 }, { automatic: 'on', ...overrides })

const meta = {
  component: RunNotices,
  args: {
    sessionId: 'source',
    run: waiting({ state: 'waiting', reason: 'chat', cause: 0, causeNumber: '1' }),
    onOpenSession: fn(),
  },
} satisfies Meta<typeof RunNotices>

export default meta
type Story = StoryObj<typeof meta>

export const ChatInAnEarlierPhase: Story = {}
export const CutShort: Story = {
  args: { run: waiting({ state: 'waiting', reason: 'cut-short', cause: 1, causeNumber: '2' }) },
}
export const FolderAway: Story = { args: { run: waiting({ reason: 'hindered', trouble: runs.folderAway }) } }
export const NotSaved: Story = {
  args: { run: runs.run(runs.running, {}, { trouble: { failure: { code: 'storage-failed' }, retryAt: null } }) },
}
