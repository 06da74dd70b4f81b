export default class {
  metadata() {
    return {
      name: "example_ping",
      description: "Answers pong, to show that script tools work.",
      input_schema: { type: "object", properties: {} },
    };
  }

  async execute() {
    return { success: true, data: { message: "pong" } };
  }
}
