import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { UndoFirst } from './UndoFirst.tsx'

const meta = {
  component: UndoFirst,
  args: { run: runs.undoable, position: 0, anew: false, checked: false, onChange: fn() },
} satisfies Meta<typeof UndoFirst>

export default meta
type Story = StoryObj<typeof meta>

export const Offered: Story = {}
export const Chosen: Story = { args: { anew: true, checked: true } }
export const NotOffered: Story = { args: { run: runs.finished } }
