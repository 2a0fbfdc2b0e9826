import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Switch } from './Switch.tsx'
import { Labelled } from './Labelled.tsx'

const meta = {
  component: Labelled,
  args: { label: 'Images', children: id => <Switch id={id} checked onChange={fn()} /> },
} satisfies Meta<typeof Labelled>

export default meta
type Story = StoryObj<typeof meta>

export const Plain: Story = {}
export const WithDetail: Story = { args: { detail: '2 attached' } }
