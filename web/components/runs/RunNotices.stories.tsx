import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import type { Run } from '../../../host/contract.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { RunNotices } from './RunNotices.tsx'

const waiting = (overrides: Partial<Run>) => runs.run(runs.waiting, { position: 2 }, { automatic: 'on', ...overrides })

const meta = {
  component: RunNotices,
  args: { sessionId: 'source', run: waiting({ hold: { reason: 'chat', position: 0 } }), onOpenSession: fn() },
} satisfies Meta<typeof RunNotices>

export default meta
type Story = StoryObj<typeof meta>

export const ChatInAnEarlierPhase: Story = {}
export const CutShort: Story = { args: { run: waiting({ hold: { reason: 'cut-short', position: 1 } }) } }
export const FolderAway: Story = { args: { run: waiting({ failure: { code: 'directory-missing' }, retryAt: 1e12 }) } }
export const NotSaved: Story = { args: { run: runs.run(runs.running, {}, { failure: { code: 'storage-failed' } }) } }
