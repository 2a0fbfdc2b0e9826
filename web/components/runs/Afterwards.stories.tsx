import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { Afterwards } from './Afterwards.tsx'

const meta = {
  component: Afterwards,
  args: { run: runs.finished, onRunAgain: fn(), onCommit: fn(), onAssess: fn() },
} satisfies Meta<typeof Afterwards>

export default meta
type Story = StoryObj<typeof meta>

export const Done: Story = {}
export const Unfinished: Story = { args: { run: runs.run(runs.blocked) } }
