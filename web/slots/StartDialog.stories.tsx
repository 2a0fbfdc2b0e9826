import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import type { StartPreview } from '../../host/contract.ts'
import * as phases from '../../test/web/phase-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { StartDialog } from './StartDialog.tsx'

const meta = {
  component: StartDialog,
  args: {
    sessionId: 'source',
    run: runs.run(runs.waiting),
    kind: 'next',
    slot: runs.slot(1),
    onStarted: fn(),
    onClose: fn(),
  },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof StartDialog>

export default meta
type Story = StoryObj<typeof meta>

const previewing = (change: Partial<StartPreview>) => ({
  replies: { 'run.preview': () => ({ ...runs.startPreview(), ...change }) },
})

export const NextPhase: Story = {}
export const CheckedAfterAChat: Story = { parameters: previewing({ check: 'npm test', said: phases.said }) }
export const RunAgain: Story = { args: { kind: 'runAgain' }, parameters: previewing({ again: phases.again }) }
