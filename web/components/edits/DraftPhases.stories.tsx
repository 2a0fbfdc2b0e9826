import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as edits from '../../../test/web/edit-fixtures.ts'
import { DraftPhases } from './DraftPhases.tsx'

const meta = {
  component: DraftPhases,
  args: { phases: edits.previewOf(`${edits.plan}\n## Phase 4: Metrics\n`).phases, onJump: fn(), onChoose: fn() },
} satisfies Meta<typeof DraftPhases>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
