// A stand-in for @minecraft/server-ui. The first try at showing a player a form finds them busy.

import { mustBeWritable } from "@minecraft/server";

export const DataDrivenScreenClosedReason = { ClientClosed: "ClientClosed", ServerClosed: "ServerClosed", UserBusy: "UserBusy" };
export const FormCancelationReason = { UserBusy: "UserBusy", UserClosed: "UserClosed" };

class Observable {
  listeners = [];
  constructor(data, options) {
    Object.assign(this, { data, ...options });
  }
  getData = () => this.data;
  subscribe = (listener) => this.listeners.push(listener);
  setData(data) {
    this.data = data;
    this.listeners.forEach((listener) => listener(data));
  }
}
export { Observable as ObservableBoolean, Observable as ObservableNumber, Observable as ObservableString };

const read = (value) => (value instanceof Observable ? value.data : value);
const [screens, tried] = [new Map(), new Set()];

class Form {
  controls = [];
  add(label, more = {}, { visible = true } = {}) {
    this.controls.push({ label, visible, ...more });
    return this;
  }
  open(player, busy) {
    mustBeWritable();
    if (!tried.has(player.name) && tried.add(player.name)) return Promise.resolve(busy);
    return new Promise((resolve, fail) => {
      this.end = (result) => (screens.delete(player.name), resolve(result));
      screens.set(player.name, Object.assign(this, { fail }));
    });
  }
}

export class CustomForm extends Form {
  constructor(player, title) {
    super();
    this.player = player;
    this.add(title);
  }
  label = (text, options) => this.add(text, {}, options);
  divider = () => this;
  closeButton = () => this.add("X", { press: () => this.end("ClientClosed") });
  button = (label, press, options) => this.add(label, { press }, options);
  toggle = (label, value) => this.input(label, value, (it) => it);
  textField = (label, value) => this.input(label, value, (it) => it);
  dropdown = (label, value, items, options) => this.input(label, value, (it) => items.find((item) => item.label.startsWith(it)).value, options);
  input = (label, value, meant, options) => this.add(label, { enter: (it) => value.clientWritable && value.setData(meant(it)) }, options);
  show = () => this.open(this.player, "UserBusy");
  isShowing = () => screens.get(this.player.name) === this;
  close = () => this.end("ServerClosed");
}

class ClassicForm extends Form {
  title = (text) => this.add(text);
  show = (player) => this.open(player, { canceled: true, cancelationReason: "UserBusy" });
}

export class ActionFormData extends ClassicForm {
  count = 0;
  body = (text) => this.add(text);
  button(label) {
    const selection = this.count++;
    return this.add(label, { press: () => this.end({ selection }) });
  }
}

export class ModalFormData extends ClassicForm {
  formValues = [];
  submitButton = () => this;
  textField = (label) => this.input(label, "", (it) => it);
  dropdown = (label, items, { defaultValueIndex }) => this.input(label, defaultValueIndex, (it) => items.findIndex((item) => item.startsWith(it)));
  /** Entering one value also submits the form. */
  input(label, initial, meant) {
    const place = this.formValues.push(initial) - 1;
    return this.add(label, { enter: (it) => ((this.formValues[place] = meant(it)), this.end({ formValues: this.formValues })) });
  }
}

const visible = (player) => screens.get(player)?.controls.filter((it) => read(it.visible)) ?? [];
const control = (player, label) => visible(player).find((it) => read(it.label) === label);

Object.assign(stage, {
  screens,
  screen: (player) => visible(player).map((it) => read(it.label)).join("\n"),
  press: (player, label) => control(player, label).press(),
  enter: (player, label, value) => control(player, label).enter(value),
});
