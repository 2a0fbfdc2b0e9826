import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { DialogBody, DialogFooter, DialogFrame } from './DialogFrame.tsx'

const meta = {
  component: DialogFrame,
  args: {
    title: 'Title',
    closeLabel: 'Close',
    onClose: fn(),
    children: (
      <>
        <DialogBody>Body</DialogBody>
        <DialogFooter>Footer</DialogFooter>
      </>
    ),
  },
} satisfies Meta<typeof DialogFrame>

export default meta
type Story = StoryObj<typeof meta>

export const Open: Story = {}
