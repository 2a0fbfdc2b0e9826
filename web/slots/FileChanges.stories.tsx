import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../test/web/change-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { FileChanges } from './FileChanges.tsx'

const meta = {
  component: FileChanges,
  args: {
    stamp: changed.files.stamp,
    scope: { run: runs.ref },
    file: changed.edited,
    view: {},
    height: 200,
    onView: fn(),
  },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof FileChanges>

export default meta
type Story = StoryObj<typeof meta>

export const Lines: Story = {}
export const NotHeld: Story = { args: { file: { path: '.env', added: 1, deleted: 0 } } }
