import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { LastUndo } from './LastUndo.tsx'

const meta = {
  component: LastUndo,
  args: { run: runs.undone, onReinstate: fn() },
} satisfies Meta<typeof LastUndo>

export default meta
type Story = StoryObj<typeof meta>

export const OfPhases: Story = {}
export const OfARun: Story = { args: { run: { ...runs.undone, phased: false } } }
export const Failed: Story = { args: { run: runs.undoFailed } }
export const NotAllBroughtBack: Story = { args: { run: runs.notAllBack } }
