import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { UnusedModel } from './UnusedModel.tsx'

export default { component: UnusedModel } satisfies Meta<typeof UnusedModel>

export const PassedOver: StoryObj<typeof UnusedModel> = {
  args: { chosen: 'DeepSeek-V4-Pro · Max', current: 'DeepSeek-V4-Flash', busy: false, onSwitch: fn(), onKeep: fn() },
}
