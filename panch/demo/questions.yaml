questions:
  - {key: coverage, type: scale, text: "How much of what matters does it keep?", from: 1, to: 5, labels: {1: Nothing, 5: Everything}}
  - {key: faithful, type: yes-no, text: "Does the article support all of it?"}
  - {key: tone, type: choice, text: "What is its tone?", options: [neutral, promotional]}
  - {key: errors, type: spans, text: "Mark what is wrong.", labels: [invented, distorted]}
  - {key: remark, type: comment, text: "Anything else?", required: false}
